//! Shows the canvas through `pixels`, with a pass of our own: its scaling is a pixel out in a window of odd width.

use std::sync::Arc;

use anyhow::Result;
use pixels::wgpu::util::{BufferInitDescriptor, DeviceExt};
use pixels::{Pixels, PixelsContext, SurfaceTexture, wgpu};
use snout_core::UVec2;
use snout_core::gfx::Canvas;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::present::Fit;
use super::size_of;

pub struct Gpu {
    pixels: Pixels<'static>,
    pipeline: wgpu::RenderPipeline,
    pane: Option<Arc<Window>>,
    /// Of the canvas and the window that it is set up for.
    sizes: [UVec2; 2],
}

impl Gpu {
    pub fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>, canvas: UVec2) -> Result<Self> {
        let pane = pane(event_loop, window)?.map(Arc::new);
        let target = pane.as_ref().unwrap_or(window);
        let size = size_of(target.inner_size()).max(UVec2::ONE);
        let pixels = Pixels::new(canvas.x, canvas.y, SurfaceTexture::new(size.x, size.y, Arc::clone(target)))?;
        Ok(Self { pipeline: pipeline(&pixels), pixels, pane, sizes: [canvas, size] })
    }

    pub fn present(&mut self, size: UVec2, canvas: &Canvas) -> Result<()> {
        let [old_canvas, old_size] = std::mem::replace(&mut self.sizes, [canvas.size(), size]);
        if old_canvas != canvas.size() {
            self.pixels.resize_buffer(canvas.size().x, canvas.size().y)?;
        }
        if old_size != size {
            self.pane.iter().for_each(|pane| _ = pane.request_inner_size(PhysicalSize::new(size.x, size.y)));
            self.pixels.resize_surface(size.x, size.y)?;
        }
        self.pixels.frame_mut().copy_from_slice(canvas.bytes());
        Ok(self.pixels.render_with(|encoder, target, context| {
            self.enlarge(&Fit::new(canvas.size(), size), encoder, target, context);
            Ok(())
        })?)
    }

    fn enlarge(&self, fit: &Fit, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView, gpu: &PixelsContext) {
        let fit = [fit.corner.x as f32, fit.corner.y as f32, fit.scale as f32, fit.scale as f32].map(f32::to_ne_bytes);
        let fit = gpu.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: fit.as_flattened(),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let canvas = gpu.texture.create_view(&Default::default());
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&canvas) },
                wgpu::BindGroupEntry { binding: 1, resource: fit.as_entire_binding() },
            ],
        });
        let (depth_slice, resolve_target, ops) = Default::default();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice,
                resolve_target,
                ops,
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn pipeline(pixels: &Pixels) -> wgpu::RenderPipeline {
    let module = &pixels.device().create_shader_module(wgpu::include_wgsl!("enlarge.wgsl"));
    pixels.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(pixels.render_texture_format().into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Under X11, a child window to draw on, which changes size only when we say so.
///
/// There, a window can be resized in the middle of a frame, and `pixels` then asks for the old size for ever.
#[cfg(all(unix, not(target_vendor = "apple")))]
fn pane(event_loop: &ActiveEventLoop, window: &Window) -> Result<Option<Window>> {
    use winit::platform::x11::WindowAttributesExtX11;
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

    let RawWindowHandle::Xlib(parent) = window.window_handle()?.as_raw() else { return Ok(None) };
    let attributes = Window::default_attributes().with_embed_parent_window(parent.window as _);
    Ok(Some(event_loop.create_window(attributes.with_inner_size(window.inner_size()))?))
}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
fn pane(_: &ActiveEventLoop, _: &Window) -> Result<Option<Window>> {
    Ok(None)
}
