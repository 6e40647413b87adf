// The paper's texture, for users' layers.
#include "paper/paper.glsl"
