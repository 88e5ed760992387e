package runner

import (
	"context"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/internal/target/resave"
	"github.com/compatcheck/compatcheck/internal/target/serve"
)

// build runs the target's build command, if it has one.
func build(ctx context.Context, target config.Target, dir string) error {
	if target.Build == nil {
		return nil
	}
	return process.Build(ctx, target.Build, dir)
}

// startCommand starts a resave or serve target in dir that writes this version's saves. It returns nil for any other.
func startCommand(ctx context.Context, target config.Target, dir string, writes *version) (target.Target, error) {
	switch {
	case target.Resave != nil:
		return resave.New(resave.Options{
			Command: target.Resave, Dir: dir, Env: target.Env, RealHome: target.RealHome, Refusal: target.Refusal, Timeout: target.Timeout,
			Recovered: target.Recovered, Memory: target.Memory, Canaries: target.Canary.Names, CanaryMark: target.Canary.Prints,
			Extension: writes.format.Extension(), Layout: writes.layout(), Reading: limit.Of(writes.format),
		})
	case target.Serve != nil:
		served, err := serve.Open(ctx, serve.Options{
			Command: target.Serve, Dir: dir, Env: target.Env, RealHome: target.RealHome,
			Timeout: target.Timeout, Startup: target.Startup, Memory: target.Memory, Decode: writes.decode,
		})
		if err != nil {
			return nil, err
		}
		return served, nil
	}
	return nil, nil
}
