//! The profile for light runtimes, and the project file.
