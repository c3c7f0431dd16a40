import Model
import System

/// The rate of each row of the checklist that counts bytes.
struct TaskRates {
  struct Rate: Equatable {
    let id: String
    let bytesPerSecond: Double
  }

  private var estimators: [(id: String, estimator: Estimator)] = []

  mutating func note(_ checklist: Checklist, at time: Seconds) {
    guard !estimators.isEmpty || !checklist.isEmpty else { return }
    estimators = checklist.rows.filter { $0.isActive && $0.work.bytes != nil }.map { row in
      var estimator = estimators.first { $0.id == row.id }?.estimator ?? Estimator()
      estimator.note(row.work, at: time)
      return (row.id, estimator)
    }
  }

  func rates(at time: Seconds) -> [Rate] {
    estimators.compactMap { id, estimator in
      estimator.estimate(at: time)?.bytesPerSecond.map { Rate(id: id, bytesPerSecond: $0) }
    }
  }

  /// When the next rate goes because its row has stalled, or infinity.
  func nextExpiry(after time: Seconds) -> Seconds {
    estimators.reduce(.infinity) { $1.estimator.expiry > time ? min($0, $1.estimator.expiry) : $0 }
  }
}
