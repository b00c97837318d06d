//! Presents a picture through `pixels`, which owns the device, the surface and the texture.
//!
//! A pass of our own scales the texture as [`Fit`] says, because the one in `pixels` is a pixel off in a window of odd
//! size, and can't shrink.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail, ensure};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture, wgpu};
use snout_sim::UVec2;
use winit::window::Window;

use snout_tools::picture::{Fit, Picture};

/// The smallest limit on a texture's side that wgpu allows a device.
const SAFE_TEXTURE_SIZE: UVec2 = UVec2::splat(2048);

pub struct Gpu {
    pixels: Pixels<'static>,
    pipeline: wgpu::RenderPipeline,
    /// The shader's copy of the [`Fit`].
    uniforms: wgpu::Buffer,
    surface_size: UVec2,
    /// Why the device can no longer be used, as after a driver reset. wgpu says so through callbacks.
    fault: Arc<OnceLock<String>>,
    /// Whether presenting waits for the display. A driver that draws in software often has none to wait for.
    pub has_vsync: bool,
}

impl Gpu {
    /// Fails if no device can draw on the window, or hold a picture of this size.
    pub fn new(window: &Arc<Window>, picture_size: UVec2) -> Result<Self> {
        let size = window.inner_size();
        // `pixels` checks every size of the surface against the device's limit but the first.
        let surface_size = UVec2::new(size.width, size.height).clamp(UVec2::ONE, SAFE_TEXTURE_SIZE);
        let surface = SurfaceTexture::new(surface_size.x, surface_size.y, Arc::clone(window));
        // The default mode may tear.
        let builder = PixelsBuilder::new(picture_size.x, picture_size.y, surface).present_mode(wgpu::PresentMode::Fifo);
        let pixels = without_panic(|| Ok(builder.build()?))?;
        let fault = Arc::<OnceLock<String>>::default();
        let (on_loss, on_error) = (Arc::clone(&fault), Arc::clone(&fault));
        pixels.device().set_device_lost_callback(move |_, _| _ = on_loss.set("the device was lost".to_owned()));
        pixels.device().on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        let has_vsync = pixels.adapter().get_info().device_type != wgpu::DeviceType::Cpu;
        let uniforms = pixels.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<[f32; 4]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Ok(Self { pipeline: pipeline(&pixels), pixels, uniforms, surface_size, fault, has_vsync })
    }

    /// Fails if the device or the surface is lost, or the window or the picture is over the limit for a texture.
    pub fn present(&mut self, size: UVec2, picture: Picture, fit: Fit, window: &Window) -> Result<()> {
        without_panic(|| self.render(size, picture, fit, window))?;
        self.fault.get().map_or(Ok(()), |fault| bail!("{fault}"))
    }

    /// Does what a reset of the driver does.
    #[cfg(all(test, target_os = "linux"))]
    pub fn lose_device(&self) {
        self.pixels.device().destroy();
    }

    fn render(&mut self, size: UVec2, picture: Picture, fit: Fit, window: &Window) -> Result<()> {
        if size != self.surface_size {
            self.pixels.resize_surface(size.x, size.y)?;
            self.surface_size = size;
        }
        if picture.size != UVec2::new(self.pixels.texture().width(), self.pixels.texture().height()) {
            self.pixels.resize_buffer(picture.size.x, picture.size.y)?;
        }
        let (buffer, bytes) = (self.pixels.frame_mut(), picture.pixels.as_flattened());
        // `pixels` works out the length as an f32, which can round past 16 million pixels.
        ensure!(buffer.len() == bytes.len(), "the picture is too large");
        buffer.copy_from_slice(bytes);
        let result = self.pixels.render_with(|encoder, view, _| {
            self.scale(fit, encoder, view);
            window.pre_present_notify();
            Ok(())
        });
        match result {
            // Under X11 a window can be resized during a frame. That frame is skipped, and the next has the new size.
            Err(pixels::Error::Surface(wgpu::SurfaceError::Outdated | wgpu::SurfaceError::Timeout)) => Ok(()),
            result => Ok(result?),
        }
    }

    fn scale(&self, fit: Fit, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
        let fit = [fit.corner.x as f32, fit.corner.y as f32, fit.scale as f32, fit.scale as f32].map(f32::to_ne_bytes);
        self.pixels.queue().write_buffer(&self.uniforms, 0, fit.as_flattened());
        let texture = self.pixels.texture().create_view(&Default::default());
        let bindings = self.pixels.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&texture) },
                wgpu::BindGroupEntry { binding: 1, resource: self.uniforms.as_entire_binding() },
            ],
        });
        let (depth_slice, resolve_target, ops) = Default::default();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target, ops })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// `pixels` panics if a surface has no sRGB format, and wgpu does in some calls on a lost device.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| anyhow!("the driver can't draw on this window"))?
}

fn pipeline(pixels: &Pixels) -> wgpu::RenderPipeline {
    let (device, format) = (pixels.device(), pixels.render_texture_format());
    let module = &device.create_shader_module(wgpu::include_wgsl!("enlarge.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview: None,
        cache: None,
    })
}
