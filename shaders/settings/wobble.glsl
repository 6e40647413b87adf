#pragma settings wobble "Displacement that changes over time, as between hand-drawn frames"
#pragma param amount number 1.5 range=0..20 unit=px "Amplitude; 0 removes all dependence on time"
#pragma param hold integer 2 range=1..1000 unit=frames vary=none "How long the displacement stays the same"
#pragma param start integer 1 range=-1e9..1e9 vary=none "A frame at which a hold starts"
#pragma param frequency number 0.016 range=0.001..0.25 unit=cells/px vary=stepped "Spatial frequency of its noise"
#pragma param motion enum redraw choices=redraw,drift "New noise at each change, or one noise that scrolls"
#pragma param drift vector "0.6, 0.42" range=-100..100 unit=cells/s count=2 vary=none \
    "Scrolling speed for drift, in x and y"
