// libpng reports errors with longjmp, which must not cross Swift frames. Each call that can fail
// is guarded here, returns 0 on failure, and leaves libpng's message in the reader.
#pragma once

#include <png.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

typedef struct {
  png_structp png;
  png_infop info;
  const unsigned char *bytes;
  size_t remaining;
  uint32_t width, height;
  int passes;
  char message[128];
} shim_png_reader;

static inline void shim_png_fail(png_structp png, const char *message) {
  shim_png_reader *reader = png_get_error_ptr(png);
  snprintf(reader->message, sizeof reader->message, "%s", message);
  png_longjmp(png, 1);
}

static inline void shim_png_warn(png_structp png, const char *message) {}

static inline void shim_png_supply(png_structp png, png_bytep into, size_t count) {
  shim_png_reader *reader = png_get_io_ptr(png);
  if (count > reader->remaining) png_error(png, "the file is cut off");
  memcpy(into, reader->bytes, count);
  reader->bytes += count;
  reader->remaining -= count;
}

static inline int shim_png_read_size(shim_png_reader *reader) {
  reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, shim_png_fail, shim_png_warn);
  if (!reader->png || !(reader->info = png_create_info_struct(reader->png))) return 0;
  if (setjmp(png_jmpbuf(reader->png))) return 0;
  png_set_read_fn(reader->png, reader, shim_png_supply);
  png_set_user_limits(reader->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  // PNGReader reads the colour profile itself.
  png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER, (png_const_bytep) "iCCP", 1);
  png_read_info(reader->png, reader->info);
  reader->width = png_get_image_width(reader->png, reader->info);
  reader->height = png_get_image_height(reader->png, reader->info);
  return 1;
}

// Asks for 8-bit RGBA rows, whatever the file holds.
static inline int shim_png_start_rows(shim_png_reader *reader, int corrects_gamma) {
  if (setjmp(png_jmpbuf(reader->png))) return 0;
  if (corrects_gamma) png_set_alpha_mode(reader->png, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
  png_set_expand(reader->png);
  png_set_scale_16(reader->png);
  png_set_gray_to_rgb(reader->png);
  png_set_add_alpha(reader->png, 0xFF, PNG_FILLER_AFTER);
  reader->passes = png_set_interlace_handling(reader->png);
  png_read_update_info(reader->png, reader->info);
  return 1;
}

static inline int shim_png_read_row(shim_png_reader *reader, unsigned char *row) {
  if (setjmp(png_jmpbuf(reader->png))) return 0;
  png_read_row(reader->png, row, NULL);
  return 1;
}

static inline int shim_png_has_color(const shim_png_reader *reader) {
  return png_get_color_type(reader->png, reader->info) & PNG_COLOR_MASK_COLOR;
}

static inline const char *shim_png_message(const shim_png_reader *reader) {
  return reader->message;
}

// With no memory to write to, gives an upper bound of the size. 0 on failure.
static inline size_t shim_png_encode(const void *rgb, uint32_t width, uint32_t height, int stride,
                                     int has_alpha, int quickly, void *memory, size_t size) {
  png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height,
                     .format = has_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
                     .flags = quickly ? PNG_IMAGE_FLAG_FAST : 0};
  if (!memory) return PNG_IMAGE_PNG_SIZE_MAX(image);
  return png_image_write_to_memory(&image, memory, &size, 0, rgb, stride, NULL) ? size : 0;
}
