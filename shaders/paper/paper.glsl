// The paper at the 2x2 output pixels at TEXEL. Each signal has a mean of 0 and a standard deviation of about
// paper.grain, or less where the output is too small to resolve it. paper/texture.glsl describes the signals.

Quad decode_paper_signal(Quad encoded) { return (8.0 * encoded - 4.0) * Paper.grain; }

Quad load_paper_height() { return decode_paper_signal(load_channels(Target.paper_texture, TEXEL).height); }
Quad load_paper_tooth() { return decode_paper_signal(load_channels(Target.paper_texture, TEXEL).tooth); }
Quad load_paper_relief() { return decode_paper_signal(load_channels(Target.paper_texture, TEXEL).relief); }
Quad load_paper_mottle() { return decode_paper_signal(load_channels(Target.paper_texture, TEXEL).mottle); }
