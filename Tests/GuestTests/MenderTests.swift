import Foundation
import Rig
import Testing

/// Mender's paths are fixed, so its client runs in a guest.
@Test func theManualsScriptsAndCommandWorkWithMender() throws {
  let manual = try Manual(page: "updates", section: "Mender")
  let rows = manual.text.matches(of: /\| `(\w+_00)` \| `?([^|`]+)`? \| `(.+)` \|/)
  try #require(rows.count == 5)
  let scripts = rows.map { row in
    let folder = row.2 == "the artifact" ? "artifact" : "root" + row.2
    return """
      install -D /dev/stdin \(folder)/\(row.1) <<'END'
      #!/bin/sh
      echo \(row.1) >>/tmp/ran
      \(row.3)
      END
      """
  }
  let guest = try Guest(
    "-device VGA,xres=640,yres=480",
    prepare: scripts.joined(separator: "\n") + #"""

      kit=$PROJECT/.build/mender/usr/bin
      cp $kit/mender root/usr/bin; ldd $kit/mender | grep -o '/[^ ]*' | xargs cp -L --parents -t root
      mkdir -p root/var/lib/mender root/usr/share/mender/modules/v3
      echo 3 >root/etc/mender/scripts/version
      echo device_type=test >root/var/lib/mender/device_type
      echo artifact_name=old >root/etc/mender/artifact_info
      printf '#!/bin/sh\n[ $1 != ArtifactInstall ] || [ ! -e /tmp/refuse ]\n' |
        install /dev/stdin root/usr/share/mender/modules/v3/demo
      head -c 2M /dev/urandom >payload
      $kit/mender-artifact write module-image -T demo -t test -n new -f payload \
        -o root/tmp/release.mender $(printf -- '--script %s ' artifact/*)
      """#)
  let size = "--size 640x480"
  let begun = "Download_Enter_00 ArtifactInstall_Enter_00 "
  try guest.sh("modprobe bochs; vitrine --listen --daemon --on-demand --hold forever \(still)")
  let states = try guest.sh("mender install release.mender >out 2>&1; vitrine parse <out")
  #expect(states.contains(#""value":0.5,"#) && states.contains(#""value":1,"#), "\(states)")
  #expect(try guest.sh("xargs <ran; rm ran") == begun + "ArtifactInstall_Leave_00")
  try guest.expect("@done Restarting", size)

  try guest.sh("touch refuse; if mender install release.mender; then false; fi; rm refuse")
  #expect(try guest.sh("xargs <ran") == begun + "ArtifactFailure_Enter_00")
  try guest.expect("@busy Installing\n@fail", size)

  try guest.sh(manual.recipe)
  try guest.expect("@title Installing update\n@done Restarting", size)
}
