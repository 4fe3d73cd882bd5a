"""The kinds of site that the rule table tells apart."""

from dataclasses import dataclass

from hindsift.messages import phrase
from hindsift.research.ratings.rating import Level


@dataclass(frozen=True, slots=True)
class Kind:
    level: Level
    reason: str
    # Lists made for other ends, such as what an encyclopaedia may cite, cannot re-rate the whole of such a site.
    firm: bool = False


KINDS = {
    "documentation": Kind("high", phrase("Official site or documentation of {name}."), firm=True),
    "standards": Kind("high", phrase("{site} belongs to a standards body."), firm=True),
    "government": Kind("high", phrase("{site} is a government or intergovernmental site.")),
    "academic": Kind("high", phrase("{site} belongs to a university or research institute.")),
    "journal": Kind("high", phrase("{site} publishes or indexes peer-reviewed research.")),
    "institution": Kind("high", phrase("{site} belongs to an established professional or public institution.")),
    "reference": Kind("high", phrase("{site} is a reference work with editors.")),
    "media": Kind("high", phrase("{site} is an established news outlet with editors and corrections.")),
    "popular": Kind("medium", phrase("{site} is a popular publication whose depth and checking vary.")),
    "partisan": Kind("medium", phrase("{site} mixes reporting with advocacy or opinion.")),
    "state": Kind("medium", phrase("{site} is run or directed by a state and gives its view.")),
    "opinion": Kind("medium", phrase("An opinion piece or blog on {site}, not its reporting or research.")),
    "campus": Kind("medium", phrase("Course, student or recruiting material on {site}, not reviewed research.")),
    "preprint": Kind("medium", phrase("{site} hosts papers that may not have been peer-reviewed."), firm=True),
    "encyclopedia": Kind("medium", phrase("Anyone can edit {site}. Follow its references."), firm=True),
    "answers": Kind("medium", phrase("Answers on {site} are written and voted on by its community."), firm=True),
    "code": Kind("medium", phrase("Anyone can publish code on {site}. It depends on the project."), firm=True),
    "community": Kind("medium", phrase("Written by members of the community at {site}. Quality varies.")),
    "tutorial": Kind("medium", phrase("{site} offers third-party tutorials, not official documentation.")),
    "company": Kind("medium", phrase("{site} belongs to a company, which has an interest in what it says.")),
    "archive": Kind("medium", phrase("{site} keeps copies of others' work. Judge the original.")),
    "hosted": Kind("medium", phrase("Anyone can set up a site under {site}. It depends on the author.")),
    "personal": Kind("low", phrase("A personal or self-published page on {site}, with no editor.")),
    "social": Kind("low", phrase("Anyone can post on {site}, and posts are not checked.")),
    "promotion": Kind("low", phrase("Advertising, a shop listing or a press release on {site}.")),
    "tabloid": Kind("low", phrase("{site} is known for sensational reporting.")),
    "unreliable": Kind("low", phrase("{site} has a record of false or misleading claims.")),
    "satire": Kind("low", phrase("{site} publishes satire, not news.")),
    "farm": Kind("low", phrase("{site} mass-produces or collects content with little checking.")),
    "copy": Kind("low", phrase("{site} copies or machine-translates other sites. Look for the original.")),
    "unknown": Kind("medium", phrase("{site} is not rated.")),
}
