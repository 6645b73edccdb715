package suite

// A Report is the outcome of a run, as report.json has it.
type Report struct {
	Date string `json:"date"` // of its start
	// These three are empty where there was none.
	Commit  string   `json:"commit"`
	Browser string   `json:"browser"`
	Engine  string   `json:"engine"`
	Results []Result `json:"recipes"`

	Unchanged int   `json:"-"` // recipes that were not run for that
	Err       error `json:"-"` // nil if the results show the chosen part of the catalogue to be true
	IsPublish bool  `json:"-"` // either verdict is a success
}
