// Package profile saves what a player keeps from one world to the next.
package profile

import (
	"encoding/json"
	"fmt"
)

// Version is the version of the profiles that this build writes.
const Version = 2

// A Profile is a player's account on this machine.
type Profile struct {
	Version  int
	Name     string
	Trophies []string `compat:"set,length=0..20"`
	Seconds  int64    `compat:"min=0,from=old.Minutes * 60"`

	signedIn bool `compat:"transient"`
}

// SignIn marks the player as online until the game ends.
func (p *Profile) SignIn() { p.signedIn = true }

// Online reports whether the player has signed in since the game started.
func (p *Profile) Online() bool { return p.signedIn }

// Save returns the contents of the profile's file.
func Save(p Profile) ([]byte, error) {
	p.Version = Version
	text, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	return pack(text)
}

// Load reads a profile of this version or an earlier one.
func Load(file []byte) (Profile, error) {
	text, err := unpack(file)
	if err != nil {
		return Profile{}, err
	}
	var saved struct {
		Profile
		Minutes int32 // version 1
	}
	if err := json.Unmarshal(text, &saved); err != nil {
		return Profile{}, err
	}
	switch saved.Version {
	case 1:
		saved.Seconds = int64(saved.Minutes) * 60
	case Version:
	default:
		return Profile{}, fmt.Errorf("unknown profile version %d", saved.Version)
	}
	return saved.Profile, nil
}
