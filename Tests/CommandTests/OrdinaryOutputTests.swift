import Formats
import Model
import Rig
import Testing

@Suite struct OrdinaryOutputTests {
  /// `run` would only sample such a flood, so its decoder is given every byte here.
  @Test func ordinaryOutputNeverMovesTheBar() throws {
    let box = try Sandbox()
    try box.sh(
      #"""
      mkdir tree; cd tree
      touch '50% off.png' 3 '3 of 8' '# notes' @done '(1 of 3) upgrading x' '100%' '12 KiB 50%'
      cd ..
      {
        ls -lR /usr/share /usr/lib /usr/include 2>/dev/null || :
        ls tree; tar -cvf /dev/null -C tree .; tar -cvvf /dev/null /usr/share/doc 2>/dev/null || :
        df; df -h; df -i; free; ps aux; uptime; vmstat; top -bn1; env
        cat /proc/diskstats /proc/stat /proc/interrupts /proc/net/dev /proc/meminfo /proc/self/maps
        for day in $(seq 366); do date -d "2024-01-01 $day days" '+%m/%d %T [INFO] up%n%D%n%F %R'; done
        cat /var/log/dpkg.log; zcat /usr/share/doc/*/changelog.Debian.gz 2>/dev/null | head -c 4M
        for n in $(seq 100); do
          printf '[%3d%%] Building C object a.o\n[%d/100] Linking b\n' $n $n
          printf '[%5d.123456] EXT4-fs (sda1): 5%% of 1/8 blocks\nProgress: %d\n' $n $n
        done
      } >ordinary
      test $(wc -c <ordinary) -gt 4000000
      """#)
    let text = Array(try box.read("ordinary"))
    var decoder = Decoder(format: .toolsOnly(program: "sh", isStderr: true))
    var found = [Event]()
    decoder.feed(text[...]) { found.append($0) }
    decoder.endInput { found.append($0) }
    #expect(found == [])
  }
}
