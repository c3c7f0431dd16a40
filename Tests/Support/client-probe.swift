// This drives VitrineClient for ClientLibraryTests. Each line of stdin is one thing to do.
import Glibc
import VitrineClient

let screen: Vitrine
do {
  screen = try Vitrine.connect()
} catch {
  print(error)
  exit(EXIT_FAILURE)
}
screen.title("@quit")
let row = screen.plan("a", "Copy", weight: 3)
while let order = readLine() {
  switch order {
  case "flood": for count in 1...100_000 { row.progress(Double(count) / 200_000, "\(count)") }
  case "fail": screen.fail("No\nspace")
  default: screen.info("Order", order)
  }
}
