/// One record from SWUpdate's progress socket, which SWUpdate calls a `progress_msg`.
package struct SWUpdateRecord: Equatable {
  /// SWUpdate's `RECOVERY_STATUS`, with the same numbers.
  package enum Status: UInt32 {
    case idle
    case start
    case run
    case success
    case failure
    case download
    case done
    case subprocess
    case progress
  }

  package let status: Status
  package let downloadPercent: UInt32
  /// The number of steps in the update.
  package let steps: UInt32
  /// The current step, counted from 1.
  package let step: UInt32
  /// How far the current step is.
  package let percent: UInt32
  /// The name of the image that is being installed.
  package let image: String
  /// Further information, which may be plain text or JSON.
  package let info: String
}
