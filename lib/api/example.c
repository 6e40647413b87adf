/* Renders a sphere: cc example.c $(pkg-config --cflags --libs hatchwash) -lm && ./a.out pencil > sphere.pam */
#include <hatchwash.h>
#include <math.h>
#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 180, RADIUS = 75 };
static float normal[HEIGHT][WIDTH][3], depth[HEIGHT][WIDTH], light[HEIGHT][WIDTH][3];
static uint8_t pixels[HEIGHT][WIDTH][4];

/* The camera looks along +Y. Pixels outside the sphere keep a depth of 0, which marks the background. */
static void fill_passes(void) {
    const float sun_direction[3] = {-0.6F, -0.4F, 0.7F}, ambient_light = 0.03F, center_depth = 10;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            float right = (x - WIDTH * 0.5F) / RADIUS, up = (HEIGHT * 0.5F - y) / RADIUS;
            if (hypotf(right, up) >= 1)
                continue;
            float *n = normal[y][x];
            n[0] = right, n[1] = -sqrtf(1 - right * right - up * up), n[2] = up;
            depth[y][x] = center_depth + n[1];
            float diffuse = fmaxf(0, n[0] * sun_direction[0] + n[1] * sun_direction[1] + n[2] * sun_direction[2]);
            light[y][x][0] = light[y][x][1] = light[y][x][2] = ambient_light + diffuse;
        }
    }
}

int main(int argc, char **argv) {
    fill_passes();
    HatchwashFrame frame = {.width = WIDTH, .height = HEIGHT, .number = 1};
    frame.normal.data = normal[0][0];
    frame.depth.data = depth[0];
    frame.light.data = light[0][0];
    Hatchwash *hatchwash = hatchwash_new(NULL);
    HatchwashStatus status = hatchwash_set_look(hatchwash, &(HatchwashLook){.preset = argc > 1 ? argv[1] : "ink"});
    if (status == HATCHWASH_OK)
        status = hatchwash_draw(hatchwash, &frame, &(HatchwashPicture){.pixels = pixels[0][0]});
    if (status == HATCHWASH_OK) {
        printf("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", WIDTH, HEIGHT);
        fwrite(pixels, sizeof pixels, 1, stdout);
    } else {
        fprintf(stderr, "%s\n", hatchwash_error(hatchwash));
    }
    hatchwash_free(hatchwash);
    return (int)status;
}
