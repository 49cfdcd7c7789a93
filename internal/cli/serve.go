package cli

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	gossh "golang.org/x/crypto/ssh"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/serve"
)

type server struct {
	Console
	spec                                    analysis.Spec // for how to read the files
	address, hostKey, authorized, presenter string
	public, present                         bool
	maxViewers                              int
}

func (c Console) serveCommand() *cobra.Command {
	s := &server{Console: c}
	command := &cobra.Command{
		Use:   "serve [FILE...]",
		Short: "Serve the explorer over SSH, to a class that can follow a presenter",
		Long: `Serve the explorer, with the demos, the lessons and any FILEs, to stock ssh clients. While someone
presents, everyone follows their screen; any key branches off, and f follows again. A connection
can read no other file, write none and run nothing.`,
		Example: `  likely serve
  likely serve --listen :2222 --public --present data.csv
  likely serve --listen :2222 --authorized-keys class.keys --presenter-keys ~/.ssh/id_ed25519.pub`,
		RunE: func(command *cobra.Command, paths []string) error { return s.run(command.Context(), paths) },
	}
	flags := command.Flags()
	flags.StringVar(&s.address, "listen", "127.0.0.1:2222", "the `ADDR` to listen on")
	flags.StringVar(&s.hostKey, "host-key", "", "the `PATH` of the host key, made if missing (default: in your configuration folder)")
	flags.StringVar(&s.authorized, "authorized-keys", "", "admit only the public keys in `FILE`")
	flags.BoolVar(&s.public, "public", false, "admit anyone who can reach the address")
	flags.StringVar(&s.presenter, "presenter-keys", "", "a connection with a public key in `FILE` presents")
	flags.BoolVar(&s.present, "present", false, "present from this terminal")
	flags.IntVar(&s.maxViewers, "max-viewers", serve.DefaultMaxViewers, "refuse viewers beyond `N`")
	analysis.Bind(flags, &s.spec, analysis.Reading)
	return command
}

func (s *server) run(ctx context.Context, paths []string) error {
	switch _, isTerminal := terminalOf(s.Out); {
	case s.public && s.authorized != "":
		return analysis.Usagef("--public admits anyone, so it cannot be used with --authorized-keys")
	case s.maxViewers < 1:
		return analysis.Usagef("--max-viewers must be from 1 up")
	case s.present && !isTerminal:
		return analysis.Usagef("--present needs a terminal; without one, use --presenter-keys")
	}
	listener, err := serve.Listen(s.address, s.public || s.authorized != "")
	if err != nil {
		return err
	}
	defer listener.Close()
	config, err := s.configure(ctx, paths)
	if err != nil {
		return err
	}
	greeting := s.announce(listener.Addr().(*net.TCPAddr), config)
	running := serve.New(config)
	if !s.present {
		return running.Serve(ctx, listener)
	}

	explorer, leave := running.Present()
	defer leave()
	explorer.Greeting = greeting
	serving, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() {
		defer stop()
		served <- running.Serve(serving, listener)
	}()
	err = s.explore(serving, explorer)
	stop()
	if failure := <-served; failure != nil || ctx.Err() != nil {
		return failure
	}
	return err
}

func (s *server) configure(ctx context.Context, paths []string) (config serve.Config, err error) {
	config = serve.Config{MaxViewers: s.maxViewers, Timeouts: serve.DefaultTimeouts, Log: log.New(s.Err, "", log.LstdFlags)}
	if _, isTerminal := terminalOf(s.Err); s.present && isTerminal {
		config.Log.SetOutput(io.Discard)
	}
	if config.Authorized, err = serve.LoadKeys(s.authorized); err != nil {
		return config, err
	}
	if config.Presenters, err = serve.LoadKeys(s.presenter); err != nil {
		return config, err
	}
	var files files
	for _, path := range paths {
		source := s.spec.Source
		if source.Table, err = files.load(ctx, s.Console, path, source.Read); err != nil {
			return config, err
		}
		if err = analysis.NewEngine().Check(ctx, analysis.NewSpec(analysis.Mixture, source)); err != nil {
			return config, err
		}
		// Viewers learn the file's name, but not where it is kept.
		source.Table.Name = filepath.Base(source.Table.Name)
		if source.Table.Path != "" {
			source.Table.Path = source.Table.Name
		}
		config.Sources = append(config.Sources, source)
	}
	if s.hostKey == "" {
		if s.hostKey, err = serve.DefaultHostKeyPath(); err != nil {
			return config, err
		}
	}
	config.HostKey, err = serve.LoadHostKey(s.hostKey)
	return config, err
}

// announce prints how to join, and returns the gist for the presenter's screen.
func (s *server) announce(address *net.TCPAddr, config serve.Config) string {
	join, fingerprint := joinLine(address, ""), gossh.FingerprintSHA256(config.HostKey.PublicKey())
	fmt.Fprintf(s.Out, "Join with:  %s\nHost key:   %s\n", join, fingerprint)
	if config.Presenters != nil {
		fmt.Fprintf(s.Out, "Present:    %s\n", joinLine(address, serve.PresenterUser+"@"))
	}
	greeting := "Join with " + join + " (host key " + fingerprint + ")."
	if address.IP.IsLoopback() {
		s.say("Only this machine can join. For a class, add --listen :2222 with --authorized-keys FILE or --public.")
		greeting += " Without --listen, only this machine can."
	}
	return greeting
}

func joinLine(address *net.TCPAddr, user string) string {
	host := address.IP.String()
	if name, err := os.Hostname(); address.IP.IsUnspecified() && err == nil {
		host = name
	}
	return fmt.Sprintf("ssh -p %d %s%s", address.Port, user, host)
}
