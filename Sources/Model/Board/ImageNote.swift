/// What an image was like when a row had read it.
package struct ImageNote: Equatable {
  package let path: String
  /// The mount point of its file system.
  package let medium: String
  /// A checksum of its size and of samples of its content.
  package let samples: String
  /// This changes with each write.
  package let sizeAndTime: String
  /// The job's attempt in which it was last seen so.
  package var attempt: Int

  package init(
    path: String, medium: String, samples: String, sizeAndTime: String,
    attempt: Int
  ) {
    self.path = path
    self.medium = medium
    self.samples = samples
    self.sizeAndTime = sizeAndTime
    self.attempt = attempt
  }
}
