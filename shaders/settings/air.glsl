#pragma settings air "Aerial perspective, and the border of the painting"
#pragma param haze number 1 range=0..1 "How much paler and simpler distant surfaces are painted"
#pragma param color color "#86b4e2" "Color of the haze"
#pragma param near number 0 range=0..1e9 unit="scene units" vary=time "Depth at which the haze begins, if far is set"
#pragma param far number 0 range=0..1e9 unit="scene units" vary=time \
    "Depth at which the haze is full; 0 estimates both depths"
#pragma param margin number 0 range=0..300 unit=px "Width of the ragged border of bare paper; 0 fills the image"
