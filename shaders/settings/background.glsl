#pragma settings background "How the pixels without geometry are drawn"
#pragma param mode enum auto choices=auto,sky,plain,paper \
    "A sky in its rendered colors, one pale wash in its hue, or bare paper; auto chooses sky or plain for each shot"
