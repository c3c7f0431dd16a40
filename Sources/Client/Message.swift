import System
import Wire

/// A request, and the file that goes with it.
package struct Message {
  package let request: Request
  package let file: File?

  package init(_ request: Request, passing file: File? = nil) {
    self.request = request
    self.file = file
  }
}
