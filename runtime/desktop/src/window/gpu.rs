//! Shows a picture through wgpu: it goes up as a texture, and one pass enlarges that into the window.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use snout_sim::UVec2;
use snout_tools::picture::{Fit, Picture};
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

pub struct Gpu {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface has yet to be set up for the window as it is now.
    is_outdated: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    fit: wgpu::Buffer,
    /// As large as the last picture.
    texture: Option<(wgpu::Texture, wgpu::BindGroup)>,
}

impl Gpu {
    pub fn new(window: &Arc<Window>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let surface = instance.create_surface(Arc::clone(window)).ok().context("there is no driver")?;
        let adapter = pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(&instance, Some(&surface)));
        let adapter = adapter.ok().context("none can draw on this window")?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;

        let mut config = surface.get_default_config(&adapter, 1, 1).context("it can't draw on this window")?;
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats.into_iter().find(TextureFormat::is_srgb).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let fit = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<[f32; 4]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let pipeline = pipeline(&device, config.format);
        Ok(Self { surface, config, is_outdated: true, device, queue, pipeline, fit, texture: None })
    }

    pub fn present(&mut self, window: UVec2, picture: Picture) -> Result<()> {
        // wgpu would panic. The window keeps its last frame until it is smaller.
        if window.max(picture.size).max_element() > self.device.limits().max_texture_dimension_2d {
            return Ok(());
        }
        let Some(frame) = self.next_frame(window)? else { return Ok(()) };
        let bindings = self.upload(picture, Fit::new(picture.size, window));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let (view, (depth_slice, resolve_target, ops)) =
            (&frame.texture.create_view(&Default::default()), Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target, ops })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        frame.present();
        Ok(())
    }

    /// Under X11 a window can be resized in the middle of a frame, so one that no longer fits is skipped, not retried.
    fn next_frame(&mut self, window: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        if self.is_outdated || window != UVec2::new(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = window.into();
            self.surface.configure(&self.device, &self.config);
        }
        let (frame, is_outdated) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => (Some(frame), false),
            CurrentSurfaceTexture::Suboptimal(frame) => (Some(frame), true),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost => (None, true),
            CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Timeout => (None, false),
            CurrentSurfaceTexture::Validation => bail!("the GPU refused to draw on the window"),
        };
        self.is_outdated = is_outdated;
        Ok(frame)
    }

    fn upload(&mut self, picture: Picture, fit: Fit) -> wgpu::BindGroup {
        let size = wgpu::Extent3d { width: picture.size.x, height: picture.size.y, depth_or_array_layers: 1 };
        let kept = self.texture.take().filter(|(texture, _)| texture.size() == size);
        let (texture, bindings) = kept.unwrap_or_else(|| self.new_texture(size));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.width), ..Default::default() };
        self.queue.write_texture(texture.as_image_copy(), picture.pixels.as_flattened(), layout, size);
        let fit = [fit.corner.x as f32, fit.corner.y as f32, fit.scale as f32, fit.scale as f32].map(f32::to_ne_bytes);
        self.queue.write_buffer(&self.fit, 0, fit.as_flattened());
        self.texture.insert((texture, bindings)).1.clone()
    }

    fn new_texture(&self, size: wgpu::Extent3d) -> (wgpu::Texture, wgpu::BindGroup) {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            // Whatever the window does to a colour is undone first.
            format: if self.config.format.is_srgb() {
                TextureFormat::Rgba8UnormSrgb
            } else {
                TextureFormat::Rgba8Unorm
            },
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: self.fit.as_entire_binding() },
            ],
        });
        (texture, bindings)
    }
}

fn pipeline(device: &wgpu::Device, format: TextureFormat) -> wgpu::RenderPipeline {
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
        multiview_mask: None,
        cache: None,
    })
}
