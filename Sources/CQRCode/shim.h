#pragma once

#include <qrcodegen.h>

static const size_t shim_qr_buffer_size = qrcodegen_BUFFER_LEN_MAX;
