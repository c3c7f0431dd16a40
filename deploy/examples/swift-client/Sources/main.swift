import VitrineClient

// With `try?`, the program does its work all the same if there is no screen.
let screen = try? Vitrine.connect()
screen?.title("Installing update")
let copying = screen?.plan("copy", "Copy the files", weight: 9)
let firmware = screen?.plan("firmware", "Update the modem")

let fileCount = 5000
for file in 1...fileCount {
  // The real work goes here.
  copying?.progress(Double(file) / Double(fileCount), "File \(file)")
}
copying?.done()
firmware?.skip("It is up to date")
screen?.done("Remove the USB stick")
screen?.flush(waitingAtMost: 1)
