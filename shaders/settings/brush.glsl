#pragma settings brush "Simplification of the image, and the brush marks that all washes share"
#pragma param projection enum surface choices=surface,screen,uv "What pools, strokes and blooms are attached to"
#pragma param size number 1 range=0.25..4 vary=stepped "Size of those marks"
#pragma param simplify number 5.6 range=0..16 unit=px "Texture finer than this merges into flat shapes"
#pragma param detail number 0.8 range=0..1 "How much small, high-contrast detail is kept"
#pragma param foliage number 1 range=0..1 "How far leaves merge into large shapes"
#pragma param adapt number 0 range=0..1 vary=time \
    "Strength of one exposure correction for a whole very dim or very bright shot"
#pragma param miss number 2 range=0..10 unit=px "Misregistration of the washes against the outlines and each other"
