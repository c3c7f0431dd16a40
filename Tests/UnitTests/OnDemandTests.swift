import Model
import Testing

@testable import SessionMachine

@Suite struct OnDemandTests {
  @Test(arguments: [true, false])
  func aResumedFailureStaysUntilItsJobHasSpoken(hasGuest: Bool) {
    var board = Board(ProgressState())
    board.state.apply(.row(id: "write", .fail, "Interrupted"), at: 0)
    let job = JobID(JobID.firstOfFeeders)
    board.add(job, Identity(.run))
    if hasGuest { board.guest = (job, JobPaths()) }
    var onDemand = OnDemand(&board)
    _ = onDemand.advance(&board, to: 1, serial: 1, shownSerial: 1, plan: SessionPlan(.listener))
    #expect(board.state.tasks.rows.count == (hasGuest ? 1 : 0))
  }
}
