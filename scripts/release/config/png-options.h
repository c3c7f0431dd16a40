// libpng's usual options, without the chunks and the conversions that vitrine never asks for.
#include "pnglibconf.h"

#undef PNG_READ_QUANTIZE_SUPPORTED
#undef PNG_READ_RGB_TO_GRAY_SUPPORTED
#undef PNG_SIMPLIFIED_READ_SUPPORTED
#undef PNG_READ_eXIf_SUPPORTED
#undef PNG_READ_hIST_SUPPORTED
#undef PNG_READ_iCCP_SUPPORTED
#undef PNG_READ_iTXt_SUPPORTED
#undef PNG_READ_oFFs_SUPPORTED
#undef PNG_READ_pCAL_SUPPORTED
#undef PNG_READ_pHYs_SUPPORTED
#undef PNG_READ_sCAL_SUPPORTED
#undef PNG_READ_sPLT_SUPPORTED
#undef PNG_READ_tEXt_SUPPORTED
#undef PNG_READ_tIME_SUPPORTED
#undef PNG_READ_zTXt_SUPPORTED
