\name{pier_launch}
\alias{pier_launch}
\alias{pier_sink}
\alias{PIER_EBB}
\title{Launching and sinking}
\description{Written by hand.}
