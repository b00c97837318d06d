//! Presents a picture through `pixels`, which owns the device, the surface and the texture.
//!
//! A pass of our own scales the texture as [`Fit`] says, because the one in `pixels` is a pixel off in a window of odd
//! size, and can't shrink.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use pixels::{Pixels, SurfaceTexture, wgpu};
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
}

impl Gpu {
    /// Fails if no device can draw on the window, or hold a picture of this size.
    pub fn new(window: &Arc<Window>, picture_size: UVec2) -> Result<Self> {
        let size = window.inner_size();
        // `pixels` checks every size of the surface against the device's limit but the first.
        let surface_size = UVec2::new(size.width, size.height).clamp(UVec2::ONE, SAFE_TEXTURE_SIZE);
        let surface = SurfaceTexture::new(surface_size.x, surface_size.y, Arc::clone(window));
        // It panics if the surface has no sRGB format.
        let pixels = catch_unwind(AssertUnwindSafe(|| Pixels::new(picture_size.x, picture_size.y, surface)))
            .map_err(|_| anyhow!("the driver can't draw on this window"))??;
        let uniforms = pixels.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<[f32; 4]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Ok(Self { pipeline: pipeline(&pixels), pixels, uniforms, surface_size })
    }

    /// Fails if the window or the picture is over the device's limit for a texture.
    pub fn present(&mut self, size: UVec2, picture: Picture) -> Result<()> {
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
            self.scale(Fit::new(picture.size, size), encoder, view);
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
