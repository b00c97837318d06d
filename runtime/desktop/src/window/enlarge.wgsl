// Scales the picture into the window, as `Fit` places it.

struct Fit {
    corner: vec2f,
    scale: vec2f,
}

@group(0) @binding(0) var canvas: texture_2d<f32>;
@group(0) @binding(1) var<uniform> fit: Fit;

// One triangle covers the window.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index / 2u) * 4.0 - 1.0, f32(index % 2u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn color(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = floor((position.xy - fit.corner) / fit.scale);
    if any(pixel < vec2f(0.0)) || any(pixel >= vec2f(textureDimensions(canvas))) {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    return vec4f(textureLoad(canvas, vec2i(pixel), 0).rgb, 1.0);
}
