package finding

// A Result is the outcome of a command. With an error, it holds the findings of
// any part of the job that could be done.
type Result struct {
	Findings []Finding // sorted, with paths from the root
	Failed   bool
	Summary  string // one line
	Output   []byte // what the command makes for standard output, if anything
}

// Conclude returns the result that findings give. If they fail the run, the outcome follows their count.
func Conclude(findings []Finding, strict bool, outcome string) Result {
	findings = Sort(findings)
	count := map[Severity]int{}
	for _, f := range findings {
		count[f.Severity]++
	}
	if !Fails(findings, strict) {
		return Result{Findings: findings, Summary: outcome}
	}
	errors := Count(count[Error], "error")
	warnings := Count(count[Warning], "warning")
	switch {
	case count[Error] == 0:
		outcome = warnings + " in a strict run; " + outcome
	case count[Warning] == 0:
		outcome = errors + "; " + outcome
	default:
		outcome = errors + ", " + warnings + "; " + outcome
	}
	return Result{Findings: findings, Failed: true, Summary: outcome}
}
