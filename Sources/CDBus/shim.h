#pragma once

#include <dbus/dbus.h>

// Swift cannot import these macros.
enum {
  shim_dbus_none = DBUS_TYPE_INVALID,
  shim_dbus_string = DBUS_TYPE_STRING,
  shim_dbus_path = DBUS_TYPE_OBJECT_PATH,
  shim_dbus_uint64 = DBUS_TYPE_UINT64,
  shim_dbus_int32 = DBUS_TYPE_INT32,
  shim_dbus_double = DBUS_TYPE_DOUBLE,
  shim_dbus_entry = DBUS_TYPE_DICT_ENTRY,
};
