AC_PREREQ([2.69])
AC_INIT([edgewise], [0.1.0])
AC_CONFIG_SRCDIR([src/launcher/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Wno-portability tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_AWK
AC_PROG_LN_S
AM_PROG_AR
AC_PROG_RANLIB

AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#if !defined __linux__ || !defined __SIZEOF_INT128__ || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error
#endif
]])], [], [AC_MSG_ERROR([edgewise needs 64-bit little-endian Linux, such as x86-64 or aarch64])])

PKG_PROG_PKG_CONFIG
AC_DEFUN([NEED_LIBRARY], [PKG_CHECK_MODULES([$1], [$2], [],
	[AC_MSG_ERROR([$2 is needed $3; on Debian, install $4])])])
NEED_LIBRARY([GLIB], [glib-2.0 >= 2.70], [throughout], [libglib2.0-dev])
NEED_LIBRARY([SIGROK], [libsigrok >= 0.5.2], [for the overlay], [libsigrok-dev])
NEED_LIBRARY([FTDI], [libftdi1 >= 1.5 libusb-1.0], [for the ScanaPLUS], [libftdi1-dev libusb-1.0-0-dev])
NEED_LIBRARY([ISAL], [libisal], [for writing .sr files], [libisal-dev])
NEED_LIBRARY([ZLIB], [zlib], [for gzip input], [zlib1g-dev])
NEED_LIBRARY([ZIP], [libzip], [for .sr, .sal and .dsl input], [libzip-dev])
# Only the headers of these three are used here: base/late-library.c loads them when they are needed.
NEED_LIBRARY([GIO], [gio-2.0], [for desktop notifications], [libglib2.0-dev])
NEED_LIBRARY([JSON], [json-c], [for .sal input], [libjson-c-dev])
NEED_LIBRARY([LZ4], [liblz4], [for FST input], [liblz4-dev])
NEED_LIBRARY([DECODE], [libsigrokdecode python3], [for decoding], [libsigrokdecode-dev python3-dev])

PKG_CHECK_MODULES([UMOCKDEV], [umockdev-1.0], [have_umockdev=yes], [have_umockdev=no
	AC_MSG_NOTICE([without umockdev (libumockdev-dev), the USB tests will be skipped])])
AM_CONDITIONAL([HAVE_UMOCKDEV], [test "$have_umockdev" = yes])
PKG_CHECK_MODULES([SIGROKCXX], [libsigrokcxx], [have_sigrokcxx=yes], [have_sigrokcxx=no
	AC_MSG_NOTICE([without libsigrokcxx (libsigrokcxx-dev), the C++ client test will be skipped])])
AM_CONDITIONAL([HAVE_SIGROKCXX], [test "$have_sigrokcxx" = yes])
AC_PATH_PROG([PYTHON], [python3], [python3])

AC_MSG_CHECKING([whether sr_input_find takes a const id])
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS $SIGROK_CFLAGS"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#include <libsigrok/libsigrok.h>
const struct sr_input_module *sr_input_find(const char *id);
]])], [id_const=const; AC_MSG_RESULT([yes])], [id_const=; AC_MSG_RESULT([no])])
CFLAGS=$saved_CFLAGS
AC_DEFINE_UNQUOTED([SR_INPUT_ID_CONST], [$id_const], [const, if sr_input_find declares its id so.])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make the compiler's warnings errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_WITH([udevrulesdir],
	[AS_HELP_STRING([--with-udevrulesdir=DIR], [where the udev rule goes @<:@PREFIX/lib/udev/rules.d@:>@])],
	[udevrulesdir=$withval], [udevrulesdir='${prefix}/lib/udev/rules.d'])
AC_SUBST([udevrulesdir])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
