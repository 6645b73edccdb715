package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
)

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve a tree's pages on loopback, as they will be deployed",
		Long: `Serve what "genindex site" would publish, with the findings on its pages, until an
interrupt. The first line of standard output is the URL of the home page.
Every change to the tree shows on the next reload.`,
		Args: cli.NoArgs,
	}
	var place settings.Flags
	declareRoot(cmd, &place)
	port := cmd.Flags().Uint16("port", 8000, "listen on `PORT`; 0 for any that is free")
	cmd.Flags().StringVar(&place.PagesURL, "pages-url", "",
		"the site's base `URL`, for its path (default: the tree's own)")
	cmd.RunE = func(*cobra.Command, []string) error {
		server, url, err := serve.Live{
			Open: func() (*settings.Workspace, error) { return settings.Open(place, os.Getenv) },
			Warn: func(warning string) { cli.Say(cmd, "warning: %s", warning) },
		}.Start(int(*port))
		if err != nil {
			return err
		}
		defer server.Close()
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), url); err != nil {
			return err
		}
		<-cmd.Context().Done()
		return nil
	}
	return cmd
}
