// Package process keeps the processes that verdict starts under its own control, and marks what they leave.
package process
