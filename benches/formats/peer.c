// The least that libheif and libjxl must do for a thumbnail, on one thread: no scaling and no colour profile.
// usage: WIDTH HEIGHT REPEATS FILE
#include <jxl/decode.h>
#include <libheif/heif.h>
#include <stdio.h>
#include <stdlib.h>

static int width, height;

static void require(int condition) {
    if (!condition) exit(1);
}

// The smallest embedded thumbnail that is large enough, or else the picture.
static void decode_heif(const char *path) {
    struct heif_context *context = heif_context_alloc();
    heif_context_set_max_decoding_threads(context, 0);
    struct heif_image_handle *picture, *thumbnails[8], *best;
    require(!heif_context_read_from_file(context, path, NULL).code);
    require(!heif_context_get_primary_image_handle(context, &picture).code);
    heif_item_id ids[8];
    int count = heif_image_handle_get_list_of_thumbnail_IDs(picture, ids, 8);
    best = picture;
    for (int nth = 0; nth < count; nth++) {
        require(!heif_image_handle_get_thumbnail(picture, ids[nth], &thumbnails[nth]).code);
        int across = heif_image_handle_get_width(thumbnails[nth]), down = heif_image_handle_get_height(thumbnails[nth]);
        if (across >= width && down >= height && across < heif_image_handle_get_width(best)) best = thumbnails[nth];
    }
    struct heif_image *image;
    require(!heif_decode_image(best, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGBA, NULL).code);
    heif_image_release(image);
    while (count--) heif_image_handle_release(thumbnails[count]);
    heif_image_handle_release(picture);
    heif_context_free(context);
}

// The first frame. It stops at the coarse pass, which has an eighth of the resolution, if that is enough.
static void decode_jxl(FILE *file) {
    fseek(file, 0, SEEK_END);
    size_t length = ftell(file), bytes;
    uint8_t *data = malloc(length), *pixels = NULL;
    rewind(file);
    require(fread(data, 1, length, file) == length);
    JxlDecoder *decoder = JxlDecoderCreate(NULL);
    JxlPixelFormat format = {4, JXL_TYPE_UINT8, JXL_NATIVE_ENDIAN, 0};
    JxlBasicInfo info;
    JxlDecoderSubscribeEvents(decoder, JXL_DEC_BASIC_INFO | JXL_DEC_FRAME_PROGRESSION | JXL_DEC_FULL_IMAGE);
    JxlDecoderSetProgressiveDetail(decoder, kDC);
    JxlDecoderSetInput(decoder, data, length);
    for (JxlDecoderStatus status; (status = JxlDecoderProcessInput(decoder)) != JXL_DEC_FULL_IMAGE;) {
        if (status == JXL_DEC_BASIC_INFO) {
            JxlDecoderGetBasicInfo(decoder, &info);
        } else if (status == JXL_DEC_NEED_IMAGE_OUT_BUFFER) {
            JxlDecoderImageOutBufferSize(decoder, &format, &bytes);
            JxlDecoderSetImageOutBuffer(decoder, &format, pixels = malloc(bytes), bytes);
        } else {
            require(status == JXL_DEC_FRAME_PROGRESSION);
            int is_enough = (int)info.xsize / 8 >= width && (int)info.ysize / 8 >= height;
            if (is_enough && JxlDecoderFlushImage(decoder) == JXL_DEC_SUCCESS) break;
        }
    }
    JxlDecoderDestroy(decoder);
    free(pixels);
    free(data);
}

int main(int count, char **arguments) {
    require(count == 5);
    width = atoi(arguments[1]), height = atoi(arguments[2]);
    for (int left = atoi(arguments[3]); left > 0; left--) {
        uint8_t start[12];
        FILE *file = fopen(arguments[4], "rb");
        require(file && fread(start, 1, sizeof start, file) == sizeof start);
        JxlSignatureCheck(start, sizeof start) == JXL_SIG_INVALID ? decode_heif(arguments[4]) : decode_jxl(file);
        fclose(file);
    }
}
