"""The kinds of site that the rule table tells apart."""

from dataclasses import dataclass

from hindsift.i18n import phrase
from hindsift.research.ratings.rating import Level


@dataclass(frozen=True, slots=True)
class SiteKind:
    level: Level
    reason: str
    # Lists made for other ends, such as what an encyclopaedia may cite, cannot re-rate the whole of such a site.
    firm: bool = False


KINDS = {
    "documentation": SiteKind("high", phrase("Official site or documentation of {name}."), firm=True),
    "standards": SiteKind("high", phrase("{site} belongs to a standards body."), firm=True),
    "government": SiteKind("high", phrase("{site} is a government or intergovernmental site.")),
    "academic": SiteKind("high", phrase("{site} belongs to a university or research institute.")),
    "journal": SiteKind("high", phrase("{site} publishes or indexes peer-reviewed research.")),
    "institution": SiteKind("high", phrase("{site} belongs to an established professional or public institution.")),
    "reference": SiteKind("high", phrase("{site} is a reference work with editors.")),
    "media": SiteKind("high", phrase("{site} is an established news outlet with editors and corrections.")),
    "popular": SiteKind("medium", phrase("{site} is a popular publication whose depth and checking vary.")),
    "partisan": SiteKind("medium", phrase("{site} mixes reporting with advocacy or opinion.")),
    "state": SiteKind("medium", phrase("{site} is run or directed by a state and gives its view.")),
    "opinion": SiteKind("medium", phrase("An opinion piece or blog on {site}, not its reporting or research.")),
    "campus": SiteKind("medium", phrase("Course, student or recruiting material on {site}, not reviewed research.")),
    "preprint": SiteKind("medium", phrase("{site} hosts papers that may not have been peer-reviewed."), firm=True),
    "encyclopedia": SiteKind("medium", phrase("Anyone can edit {site}. Follow its references."), firm=True),
    "answers": SiteKind("medium", phrase("Answers on {site} are written and voted on by its community."), firm=True),
    "code": SiteKind("medium", phrase("Anyone can publish code on {site}. It depends on the project."), firm=True),
    "community": SiteKind("medium", phrase("Written by members of the community at {site}. Quality varies.")),
    "tutorial": SiteKind("medium", phrase("{site} offers third-party tutorials, not official documentation.")),
    "company": SiteKind("medium", phrase("{site} belongs to a company, which has an interest in what it says.")),
    "archive": SiteKind("medium", phrase("{site} keeps copies of others' work. Judge the original.")),
    "hosted": SiteKind("medium", phrase("Anyone can set up a site under {site}. It depends on the author.")),
    "personal": SiteKind("low", phrase("A personal or self-published page on {site}, with no editor.")),
    "social": SiteKind("low", phrase("Anyone can post on {site}, and posts are not checked.")),
    "promotion": SiteKind("low", phrase("Advertising, a shop listing or a press release on {site}.")),
    "tabloid": SiteKind("low", phrase("{site} is known for sensational reporting.")),
    "unreliable": SiteKind("low", phrase("{site} has a record of false or misleading claims.")),
    "satire": SiteKind("low", phrase("{site} publishes satire, not news.")),
    "farm": SiteKind("low", phrase("{site} mass-produces or collects content with little checking.")),
    "copy": SiteKind("low", phrase("{site} copies or machine-translates other sites. Look for the original.")),
    "unknown": SiteKind("medium", phrase("{site} is not rated.")),
}
