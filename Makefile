# `make demo` and `make test` do all the set-up on a Debian machine that has Swift.

BUILD_PACKAGES := pkg-config libdrm-dev libpixman-1-dev libfreetype-dev libpng-dev zlib1g-dev \
  fonts-inter python3-fonttools
STRICT := -Xswiftc -warnings-as-errors
FONTS := .build/generated/Inter-Regular.otf .build/generated/Inter-SemiBold.otf

.PHONY: release build-packages

release: $(FONTS) | build-packages
	swift build -c release --product vitrine $(STRICT)
	strip -o .build/vitrine.new .build/release/vitrine
	mv .build/vitrine.new .build/vitrine

build-packages:
	@scripts/need-packages $(BUILD_PACKAGES)

.build/generated/%.otf: scripts/subset-font.py | build-packages
	@mkdir -p $(@D)
	/usr/bin/python3 $< /usr/share/fonts/opentype/inter/$(@F) $@
	@touch Sources/CAssets/fonts.c
