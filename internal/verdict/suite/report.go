package suite

// A Report is the outcome of a run, as report.json has it.
type Report struct {
	Date string `json:"date"` // of its start
	// These three are empty where there was none.
	Commit  string   `json:"commit"`
	Browser string   `json:"browser"`
	Engine  string   `json:"engine"`
	Results []Result `json:"recipes"`

	IsPublish bool `json:"-"` // either verdict is a success
}
