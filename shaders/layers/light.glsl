// Relights the G-buffer with directional Blinn-Phong lights, without shadows. analysis/lighting.glsl reads the result.
#pragma layer light lighting "A directional light. With one or more, the rendered light is not used"
#pragma param direction vector "-0.5, -0.6, 0.62" range=-1e6..1e6 count=3 "Toward the light: right, away and up"
#pragma param space enum view choices=view,world "Whether the direction turns with the camera"
#pragma param color color "#ffffff" "Color of the light"
#pragma param strength number 1 range=0..16 "Intensity; 1 is full sun"
#pragma param specular number 0.3 range=0..16 "Intensity of the specular highlight"
#pragma param gloss number 40 range=1..2000 "Specular exponent; higher gives a smaller highlight"

#pragma pass gbuffer/2 export
#pragma target relit_light rgba32i
#pragma channel ivec4 radiance // RGB9E5, as in the G-buffer
#pragma target relit_beauty relit_light
#include "api/camera.glsl"
#include "api/gbuffer.glsl"

void main() {
    ColorQuad normals = decode_normals(load(GBuffer.normal, TEXEL));
    normals = multiply(inversesqrt(dot_colors(normals, normals) + 1e-6), normals);
    vec3 to_camera = -normalize(compute_view_direction(GRID_POSITION));
    vec3 right = normalize(Camera.right), up = -normalize(Camera.down);
    ColorQuad diffuse = to_color_quad(vec3(Tone.ambient)), specular = to_color_quad(vec3(0));
#pragma each light
    {
#if Layer.space == view
        vec3 to_light = mat3(right, cross(up, right), up) * Layer.direction;
#else
        vec3 to_light = Layer.direction;
#endif
        to_light *= inversesqrt(square(to_light) + 1e-20);
        const vec3 irradiance = Layer.strength * pow(Layer.color + 1e-9, vec3(2.2));
        Quad n_dot_l = max(normals * to_light, 0.0);
        // The factor keeps the half vector nonzero for a light that faces the camera.
        Quad n_dot_h = max(normals * normalize(to_light + 1.0001 * to_camera), 1e-3);
        diffuse += multiply(n_dot_l, irradiance);
        specular += multiply(pow(n_dot_h, Quad(Layer.gloss)) * saturate(8.0 * n_dot_l), Layer.specular * irradiance);
    }
#pragma end
    ColorQuad beauty = multiply(decode_albedo(load(GBuffer.albedo, TEXEL)), diffuse) + specular;
    ivec4 geometry_bits = ivec4(equal(load(GBuffer.inverse_depth, TEXEL), Quad(0))) - 1;
    ivec4 background_light = encode_radiance(to_color_quad(vec3(1))), background_beauty = load(GBuffer.beauty, TEXEL);
    store_channels(relit_light, RelitLight(encode_radiance(diffuse) & geometry_bits |
                                           background_light & ~geometry_bits));
    store_channels(relit_beauty, RelitLight(encode_radiance(beauty) & geometry_bits |
                                            background_beauty & ~geometry_bits));
}
