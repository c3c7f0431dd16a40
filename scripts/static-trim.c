// Linked into the static binary only, where it keeps out about 400 KB that vitrine has no use for.
// Of the font formats, TrueType and OpenType stay, and WOFF2, Type 1 and the bitmap fonts go.
#include <ft2build.h>
#include <stdlib.h>
#include FT_FREETYPE_H
#include FT_MODULE_H

extern const FT_Module_Class autofit_module_class, tt_driver_class, cff_driver_class,
    psaux_module_class, psnames_module_class, pshinter_module_class, sfnt_module_class,
    ft_smooth_renderer_class, ft_raster1_renderer_class;

static void *allocate(FT_Memory memory, long size) { return malloc(size); }
static void release(FT_Memory memory, void *block) { free(block); }
static void *resize(FT_Memory memory, long old, long size, void *block) {
  return realloc(block, size);
}

// FreeType's own version names every module, and so makes the linker take them all.
FT_Error FT_Init_FreeType(FT_Library *library) {
  static struct FT_MemoryRec_ memory = {NULL, allocate, release, resize};
  const FT_Module_Class *modules[] = {
      &autofit_module_class,     &tt_driver_class,           &cff_driver_class,
      &psaux_module_class,       &psnames_module_class,      &pshinter_module_class,
      &sfnt_module_class,        &ft_smooth_renderer_class,  &ft_raster1_renderer_class,
  };
  FT_Error error = FT_New_Library(&memory, library);
  for (size_t i = 0; !error && i < sizeof modules / sizeof *modules; i++) {
    error = FT_Add_Module(*library, modules[i]);
  }
  return error;
}

FT_Error FT_Done_FreeType(FT_Library library) { return FT_Done_Library(library); }

// 0 is Brotli's "cannot decode".
int BrotliDecoderDecompress(size_t size, const void *input, size_t *room, void *output) {
  return 0;
}

// pixman blends in floating point only for more than 8 bits to a channel, and reads pixels through
// functions only if its caller supplies some. vitrine does neither.
void _pixman_setup_combiner_functions_float(void *implementation) {}
void _pixman_bits_image_setup_accessors_accessors(void *image) { abort(); }
