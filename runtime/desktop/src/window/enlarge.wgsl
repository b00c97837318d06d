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

fn texel(at: vec2f) -> vec3f {
    return textureLoad(canvas, min(vec2u(at), textureDimensions(canvas) - 1u), 0).rgb;
}

// A pixel that straddles two texels takes of each what it covers. At a whole scale none does.
@fragment
fn color(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let centre = position.xy - fit.corner;
    if any(centre < vec2f(0.0)) || any(centre >= vec2f(textureDimensions(canvas)) * fit.scale) {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    if fit.scale.x <= 1.0 {
        return vec4f(texel(centre / fit.scale), 1.0);
    }
    let first = floor((centre - 0.5) / fit.scale);
    let share = saturate(centre + 0.5 - (first + 1.0) * fit.scale);
    let above = mix(texel(first), texel(first + vec2f(1.0, 0.0)), share.x);
    let below = mix(texel(first + vec2f(0.0, 1.0)), texel(first + 1.0), share.x);
    return vec4f(mix(above, below, share.y), 1.0);
}
