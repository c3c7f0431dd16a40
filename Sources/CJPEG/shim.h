// libjpeg reports errors with longjmp, which must not cross Swift frames. Each call that can fail
// is guarded here, returns 0 on failure, and leaves a message in the reader.
#pragma once

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>
// This one needs the one above.
#include <jerror.h>

// The reader is opaque to Swift, which could not copy its jump buffer safely.
struct shim_jpeg_state {
  struct jpeg_decompress_struct decoder;
  struct jpeg_error_mgr errors;
  struct jpeg_progress_mgr progress;
  jmp_buf escape;
  // Whether libjpeg has met the end of the file, and has made up an end marker.
  int has_run_out;
  char message[JMSG_LENGTH_MAX];
};
typedef struct shim_jpeg_reader shim_jpeg_reader;

static inline struct shim_jpeg_state *shim_jpeg_state(void *reader) { return reader; }

static inline void shim_jpeg_give_up(j_common_ptr decoder, const char *message) {
  struct shim_jpeg_state *state = shim_jpeg_state(decoder);
  snprintf(state->message, sizeof state->message, "%s",
           state->has_run_out ? "the file is cut off" : message);
  longjmp(state->escape, 1);
}

static inline void shim_jpeg_fail(j_common_ptr decoder) {
  char message[JMSG_LENGTH_MAX];
  decoder->err->format_message(decoder, message);
  shim_jpeg_give_up(decoder, message);
}

// Left to itself, libjpeg only warns of missing or damaged data, and fills the gap with grey.
static inline void shim_jpeg_warn(j_common_ptr decoder, int level) {
  int code = decoder->err->msg_code;
  if (code == JWRN_JPEG_EOF) {
    // A file that lacks only its end marker is whole. If it lacks more, one of the warnings below
    // follows, except with arithmetic coding.
    struct shim_jpeg_state *state = shim_jpeg_state(decoder);
    state->has_run_out = 1;
    if (state->decoder.arith_code) shim_jpeg_fail(decoder);
  }
  if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) {
    shim_jpeg_fail(decoder);
  }
}

// Each scan goes over the whole picture, and a small file can hold thousands. Real ones have ten.
static inline void shim_jpeg_count_scans(j_common_ptr decoder) {
  const int most_scans = 100;
  if (shim_jpeg_state(decoder)->decoder.input_scan_number > most_scans) {
    shim_jpeg_give_up(decoder, "it has more than 100 scans");
  }
}

static inline shim_jpeg_reader *shim_jpeg_create(void) {
  return calloc(1, sizeof(struct shim_jpeg_state));
}

static inline void shim_jpeg_destroy(shim_jpeg_reader *reader) {
  jpeg_destroy_decompress(&shim_jpeg_state(reader)->decoder);
  free(reader);
}

static inline struct jpeg_decompress_struct *shim_jpeg_decoder(shim_jpeg_reader *reader) {
  return &shim_jpeg_state(reader)->decoder;
}

static inline const char *shim_jpeg_message(shim_jpeg_reader *reader) {
  return shim_jpeg_state(reader)->message;
}

// Keeps the segments of EXIF and of the colour profile in the decoder's list of markers.
static inline int shim_jpeg_read_header(shim_jpeg_reader *reader, const void *bytes, size_t count) {
  const unsigned int kept_of_exif = 4096, whole = 0xFFFF;
  struct shim_jpeg_state *state = shim_jpeg_state(reader);
  state->decoder.err = jpeg_std_error(&state->errors);
  state->errors.error_exit = shim_jpeg_fail;
  state->errors.emit_message = shim_jpeg_warn;
  if (setjmp(state->escape)) return 0;
  jpeg_create_decompress(&state->decoder);
  state->progress.progress_monitor = shim_jpeg_count_scans;
  state->decoder.progress = &state->progress;
  jpeg_mem_src(&state->decoder, bytes, count);
  jpeg_save_markers(&state->decoder, JPEG_APP0 + 1, kept_of_exif);
  jpeg_save_markers(&state->decoder, JPEG_APP0 + 2, whole);
  jpeg_read_header(&state->decoder, TRUE);
  return 1;
}

// Joins the segments of the colour profile, in memory that the caller frees. 0 if there is none.
static inline int shim_jpeg_read_profile(shim_jpeg_reader *reader, unsigned char **bytes,
                                         unsigned int *count) {
  if (setjmp(shim_jpeg_state(reader)->escape)) return 0;
  return jpeg_read_icc_profile(shim_jpeg_decoder(reader), bytes, count);
}

// Returns whether a scan has begun for each colour and, in a progressive file, for all of its detail.
static inline int shim_jpeg_has_all_scans(j_decompress_ptr decoder) {
  for (int color = 0; color < decoder->num_components; color++) {
    if (!decoder->comp_info[color].quant_table) return 0;
    for (int index = 0; decoder->coef_bits && index < DCTSIZE2; index++) {
      if (decoder->coef_bits[color][index] != 0) return 0;
    }
  }
  return 1;
}

static inline int shim_jpeg_start_rows(shim_jpeg_reader *reader) {
  struct shim_jpeg_state *state = shim_jpeg_state(reader);
  if (setjmp(state->escape)) return 0;
  if (!jpeg_start_decompress(&state->decoder)) return 0;
  if (state->has_run_out && !shim_jpeg_has_all_scans(&state->decoder)) {
    shim_jpeg_fail((j_common_ptr)&state->decoder);
  }
  return 1;
}

static inline int shim_jpeg_read_row(shim_jpeg_reader *reader, unsigned char *row) {
  if (setjmp(shim_jpeg_state(reader)->escape)) return 0;
  return jpeg_read_scanlines(shim_jpeg_decoder(reader), &row, 1);
}
