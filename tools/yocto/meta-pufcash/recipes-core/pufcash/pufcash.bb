# SPDX-License-Identifier: MIT
SUMMARY = "Anonymous electronic cash whose keys come from silicon"
LICENSE = "MIT"
LIC_FILES_CHKSUM = "file://LICENSES/MIT.txt;md5=a3c96c0e2ef7db740d317b15387d2e69"

PUFCASH_PATHS = "Documentation LICENSES driver libpuf meson.build meson_options.txt tools userspace"
require conf/pufcash-source.inc

DEPENDS = "json-c libevent libinih libnl libpng libsodium openssl protobuf-c protobuf-c-native qrencode sqlite3"

inherit meson pkgconfig systemd useradd

PACKAGECONFIG ??= "${@bb.utils.filter('DISTRO_FEATURES', 'systemd', d)}"
PACKAGECONFIG[postgresql] = "-Dpostgresql=enabled,-Dpostgresql=disabled,postgresql"
PACKAGECONFIG[systemd] = "-Dsystemd=enabled,-Dsystemd=disabled,systemd"

EXTRA_OEMESON = "-Dbench=disabled -Dman=disabled -Dtests=disabled"

# Meson installs under /usr/lib. Without usrmerge, units and udev rules belong under /lib.
do_install:append() {
	for folder in systemd udev; do
		if [ -d ${D}${nonarch_libdir}/$folder ] && [ ! -d ${D}${nonarch_base_libdir}/$folder ]; then
			install -d ${D}${nonarch_base_libdir}
			mv ${D}${nonarch_libdir}/$folder ${D}${nonarch_base_libdir}
		fi
	done
}

ROLES = "${PN}-bank ${PN}-tangle ${PN}-ttp ${PN}-wallet"
PACKAGE_BEFORE_PN = "libpuf helppufctl ${ROLES} ${PN}-tools"

FILES:libpuf = "${libdir}/libpuf${SOLIBS}"
FILES:helppufctl = "${bindir}/helppufctl"
FILES:${PN}-bank = "${bindir}/pufcash-admin ${bindir}/pufcash-bankd ${systemd_system_unitdir}/*-bankd*"
FILES:${PN}-tangle = "${bindir}/pufcash-tangle* ${systemd_system_unitdir}/*-tangled*"
FILES:${PN}-ttp = "${bindir}/pufcash-ttpd ${systemd_system_unitdir}/*-ttpd*"
FILES:${PN}-wallet = "${bindir}/pufcash ${bindir}/pufcash-walletd ${systemd_system_unitdir}/*-walletd* \
    ${datadir}/bash-completion"
FILES:${PN}-tools = "${bindir}/pufcash-devnet ${bindir}/pufcash-sim"
# What the roles share: their users, their state's folder and the udev rule.
FILES:${PN} += "${nonarch_libdir}/sysusers.d ${nonarch_libdir}/tmpfiles.d"

RDEPENDS:${PN}-bank = "${PN}"
RDEPENDS:${PN}-tangle = "${PN}"
RDEPENDS:${PN}-ttp = "${PN}"
RDEPENDS:${PN}-wallet = "${PN}"
RDEPENDS:${PN}-tools = "${ROLES}"

USERADD_PACKAGES = "${PN}"
GROUPADD_PARAM:${PN} = "--system helppuf"

SYSTEMD_PACKAGES = "${ROLES}"
SYSTEMD_SERVICE:${PN}-bank = "pufcash-bankd.service"
SYSTEMD_SERVICE:${PN}-tangle = "pufcash-tangled.service"
SYSTEMD_SERVICE:${PN}-ttp = "pufcash-ttpd.service"
SYSTEMD_SERVICE:${PN}-wallet = "pufcash-walletd@.service"
# A role cannot run before it has been set up.
SYSTEMD_AUTO_ENABLE = "disable"
