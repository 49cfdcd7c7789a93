// Likely is a terminal explorer for maximum likelihood: polynomial fits with predictive bands, and
// EM for mixtures, one step at a time.
package main

import (
	"os"

	"github.com/likely/likely/internal/cli"
	"github.com/likely/likely/internal/noquery"
)

func main() {
	noquery.Restore()
	os.Exit(cli.Main())
}
