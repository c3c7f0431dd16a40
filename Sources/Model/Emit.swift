/// A function that takes the events of one producer.
package typealias Emit = (Event) -> Void
