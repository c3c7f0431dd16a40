import Rig
import Testing

/// The folders here are laid out as the kernel's sysfs is on a system on a chip.
@Test func theHookBringsPanelsBridgesBacklightsAndWhatSuppliesThem() throws {
  let box = try Sandbox()
  try box.write(
    "board",
    """
    top=$PWD/sys
    device() {
      mkdir -p "$top/devices/$1" "$top/bus/$2" "$top/module/$2/drivers"
      touch "$top/devices/$1/uevent"
      ln -s "$top/bus/$2" "$top/devices/$1/driver"
      ln -s "$top/module/$2" "$top/bus/$2/module"
      ln -s "$top/devices/$1" "$top/bus/$2/bound"
      ln -s "$top/bus/$2" "$top/module/$2/drivers/platform:$2"
    }
    class() {
      mkdir -p "$top/devices/$1/$3" "$top/class/$2"
      touch "$top/devices/$1/$3/uevent"
      ln -s "$top/devices/$1/$3" "$top/class/$2/$3"
    }
    supplies() {
      mkdir -p "$top/devices/$2/supplier:platform:x"
      ln -s "$top/devices/$1" "$top/devices/$2/supplier:platform:x/supplier"
    }
    device soc/gpu vc4; class soc/gpu drm card0
    device soc/i2c i2c_bcm; device soc/i2c/bridge tc358762; device panel panel_simple
    device light pwm_bl; class light backlight light; device soc/pwm pwm_bcm; device soc/wifi brcmfmac
    supplies soc/pwm light; supplies soc/i2c/bridge soc/gpu; supplies soc/gpu soc/i2c/bridge
    mkdir -p "$top/module/drm/holders"
    ln -s "$top/module/panel_simple" "$top/module/drm/holders/panel_simple"
    """)
  let modules = try box.sh(
    "sh board; . $PROJECT/deploy/initramfs-tools/parts; modules_in_use $PWD/sys | LC_ALL=C sort | xargs"
  )
  #expect(modules == "i2c_bcm panel_simple pwm_bcm pwm_bl tc358762 vc4")
}
