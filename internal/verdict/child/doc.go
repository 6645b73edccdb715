// Package child keeps the processes that verdict starts under its own control.
package child
