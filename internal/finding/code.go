package finding

// A Code names a kind of finding. Programs match on codes, so one that has been
// released never changes. docs/findings.md lists them.
type Code string

// Files.
const (
	BadLink     Code = "bad-link"
	NotAFile    Code = "not-a-file"
	TooLarge    Code = "too-large"
	TooDeep     Code = "too-deep"
	InvalidText Code = "invalid-text"
)

// Syntax and fields.
const (
	InvalidJSON   Code = "invalid-json"
	InvalidTOML   Code = "invalid-toml"
	DuplicateKey  Code = "duplicate-key"
	BadNumber     Code = "bad-number"
	RoundedNumber Code = "rounded-number"
	BadVersion    Code = "bad-version"
	MissingKey    Code = "missing-key"
	UnknownKey    Code = "unknown-key"
	WrongType     Code = "wrong-type"
	BadValue      Code = "bad-value"
	Placeholder   Code = "placeholder"
)

// The catalogue.
const (
	BadLayer      Code = "bad-layer"
	BadSlug       Code = "bad-slug"
	IssueTooLarge Code = "issue-too-large"
	DuplicateSlug Code = "duplicate-slug"
	DuplicatePage Code = "duplicate-page"
	SlugMismatch  Code = "slug-mismatch"
	NotARecipe    Code = "not-a-recipe"
	MisnamedFile  Code = "misnamed-file"
	NoRecipes     Code = "no-recipes"
	NoTitle       Code = "no-title"
	DoubtfulTitle Code = "doubtful-title"
	MergeConflict Code = "merge-conflict"
	NoMetadata    Code = "no-metadata"
	NoOverlay     Code = "no-overlay"
	NoDomain      Code = "no-domain"
	PreviewLayer  Code = "preview-layer"
	Pending       Code = "pending"
)

// Schemas, and the rules beyond them.
const (
	BadSchema      Code = "bad-schema"
	SchemaOutdated Code = "schema-outdated"
	SchemaRejects  Code = "schema-rejects"
	OldVerdict     Code = "old-verdict"
	VerdictURL     Code = "verdict-url"
	LayerTable     Code = "layer-table"
)

// The committed index.
const (
	Stale Code = "stale"
)

// What makes a valid index false.
const (
	MissingFile       Code = "missing-file"
	DeadURL           Code = "dead-url"
	MetaTag           Code = "meta-tag"
	WrongIssue        Code = "wrong-issue"
	DuplicateTitle    Code = "duplicate-title"
	SnapshotMismatch  Code = "snapshot-mismatch"
	RoundtripMismatch Code = "roundtrip-mismatch"
	UnpinnedBase      Code = "unpinned-base"
	NoCommand         Code = "no-command"
	NoProjectRow      Code = "no-project-row"
	UnusedProjectRow  Code = "unused-project-row"
	UnusedOverride    Code = "unused-override"
	UnusedPin         Code = "unused-pin"
	FacetSpelling     Code = "facet-spelling"
)

// Publishing.
const (
	LostURL        Code = "lost-url"
	DeadReference  Code = "dead-reference"
	BadRedirect    Code = "bad-redirect"
	SharedConflict Code = "shared-conflict"
	NotChecked     Code = "not-checked"
	NotRendered    Code = "not-rendered"
	NoTranslation  Code = "no-translation"
	LFSPointer     Code = "lfs-pointer"
	LeftOut        Code = "left-out"
	IgnoredRecipe  Code = "ignored-recipe"
	CRLFScript     Code = "crlf-script"
)

// Every code is in one of these two lists.
var (
	// Fatal codes can be errors that stop a command, which no setting may lower.
	Fatal = []Code{
		BadLink, NotAFile, TooLarge, TooDeep, InvalidText, InvalidJSON, InvalidTOML, DuplicateKey, BadNumber,
		BadVersion, MissingKey, WrongType, BadValue, BadLayer, BadSlug, IssueTooLarge, DuplicateSlug, DuplicatePage,
		SlugMismatch, MergeConflict, NoDomain, PreviewLayer, BadSchema, SchemaOutdated, SchemaRejects, OldVerdict,
		Stale, BadRedirect,
	}
	// Adjustable codes take any severity.
	Adjustable = []Code{
		RoundedNumber, UnknownKey, Placeholder, NotARecipe, MisnamedFile, NoRecipes, NoTitle, DoubtfulTitle,
		NoMetadata, NoOverlay, Pending, VerdictURL, LayerTable, MissingFile, DeadURL, MetaTag, WrongIssue,
		DuplicateTitle, SnapshotMismatch, UnpinnedBase, NoCommand, RoundtripMismatch, NoProjectRow,
		UnusedProjectRow, UnusedOverride, FacetSpelling, LostURL, DeadReference, SharedConflict, NoTranslation,
		NotChecked, NotRendered,
		LFSPointer, LeftOut, UnusedPin, IgnoredRecipe, CRLFScript,
	}
)
