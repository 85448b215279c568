"""Invented headlines: three stories and some lone articles."""

from socialminer.mining.topics.types import Document

RECALL = [
    "Brewmatic recalls kettles over fire risk",
    "Fire risk prompts Brewmatic kettle recall",
    "Brewmatic Recalls 40,000 Kettles After Fires",
    "Kettle maker Brewmatic issues recall, citing fire hazard",
    "Is your kettle in the Brewmatic recall?",
    "Regulator orders recall of Brewmatic kettles",
]
STRIKE = [
    "Dock workers strike in Rotterdam over pay",
    "Rotterdam port halted as dock workers walk out",
    "Strike by dock workers shuts Rotterdam port",
    "Pay talks fail and Rotterdam dock strike begins",
    "Rotterdam port strike delays container ships",
]
COMET = [
    "Astronomers spot bright green comet near Jupiter",
    "Green comet passing Jupiter delights astronomers",
    "How to see the green comet tonight",
    "Telescope captures green comet's long tail",
]
LONE = [
    "Ten lentil recipes for cold evenings",
    "Violinist wins international music prize",
    "Mortgage rates edge lower again",
    "Goalkeeper signs contract with rival club",
    "Museum returns stolen bronze statue",
    "Sleep study links naps to better memory",
    "Mayor opens downtown bicycle lanes",
    "Novelist announces surprise sequel",
]
ALL = RECALL + STRIKE + COMET + LONE

FRENCH = [
    "La grève des cheminots paralyse les trains à Paris",
    "Grève des cheminots : peu de trains circulent ce matin",
    "Les cheminots prolongent leur grève, les trains restent à quai",
]
FRENCH_LONE = [
    "Le prix du beurre augmente dans les supermarchés",
    "Une chanteuse annule sa tournée pour des raisons de santé",
    "Les abeilles souffrent de la sécheresse",
    "Un château médiéval rouvre ses portes aux visiteurs",
    "L'équipe de rugby change d'entraîneur",
    "Pourquoi les jeunes lisent moins de romans",
]
CHINESE = ["台风登陆广东沿海 多地停课", "台风今晨登陆广东 沿海航班取消", "广东沿海迎战台风登陆"]
CHINESE_LONE = ["新款手机电池续航提升", "男篮主帅宣布退役", "博物馆展出古代瓷器", "大学生就业率小幅回升"]


def documents(titles, **fields):
    return [Document(title, **fields) for title in titles]


def grouped(found, given):
    """Each topic as the set of its titles."""
    return [{given[member].title for member in topic.members} for topic in found]
