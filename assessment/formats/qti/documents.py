"""Gather the items of QTI documents into a bank: quizzes, their groups and stimuli, and the banks they draw on."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from xml.etree.ElementTree import Element

from django.utils.translation import gettext as _

from assessment.drafts import Draft, SharedText
from assessment.formats.answer_lists import QuestionError
from assessment.formats.archives import Archive
from assessment.formats.bank import Bank, FormatError, ReadQuestion, Skipped
from assessment.formats.qti import version1, version2
from assessment.formats.qti.drafting import Drafter
from assessment.formats.qti.processing import Processing
from assessment.formats.qti.scoring import number
from assessment.formats.qti.texts import Media, Texts
from eduadapt import limits
from eduadapt.tables import quoted
from eduadapt.tables.text import decode

STIMULUS = "parent_stimulus_item_ident"
LONGEST_TITLE = 35
# Canvas files a copy of every quiz's questions under this name.
DEFAULT_BANK = "Unfiled Questions"


@dataclass(frozen=True)
class Setting:
    """What an item takes from the file, quiz and group round it."""

    folder: str = ""
    topics: tuple[str, ...] = ()
    points: Decimal | None = None
    stimulus: str = ""
    warnings: tuple[str, ...] = ()
    # The identifier of the question bank that holds it, if no quiz does.
    bank: str | None = None


class Gatherer:
    def __init__(self, archive: Archive | None = None) -> None:
        self.bank = Bank()
        self._media = Media(self.bank, archive)
        self._deadline = time.thread_time() + limits.MAX_QTI_SECONDS
        self._passages: dict[str, SharedText] = {}
        self._groups = Counter[str]()
        self._draws: dict[str | None, str] = {}

    def add_version1(self, documents: list[tuple[Element, Setting]]) -> None:
        """Quizzes come before banks, and a bank's question that a quiz repeats arrives once."""
        banks = {each.get("ident", "") for root, _setting in documents for each in root.findall("objectbank")}
        entries = [entry for root, setting in documents for entry in self._entries(root, setting, banks)]
        items = {each.get("ident"): (each, setting) for each, setting in entries if each.tag == "item"}
        asked: dict[str | None, list[int | Skipped]] = {}
        for stimulus in dict.fromkeys(_stimulus(*entry) for entry in entries):
            if stimulus and stimulus in items:
                self._add_stimulus(stimulus, *items[stimulus])
        for element, setting in sorted(entries, key=lambda entry: entry[1].bank is not None):
            if element.tag != "item":
                name = element.get("item_ref") or element.get("linkrefid")
                if name not in items:
                    self.bank.skip(name or "", _("It points to a question in a bank that is not in the file."))
                    continue
                points = number(element.get("points_possible"))
                setting = replace(setting, points=points, stimulus=_stimulus(element, setting))
                element, setting = items[name][0], replace(setting, folder=items[name][1].folder)
                origin: str | None = name
            else:
                origin = version1.metadata(element).get("assessment_question_identifierref")
            if element.get("ident") in self._passages:
                continue
            read = self._version1(element, setting)
            if setting.bank is not None and self._folds_into(read, asked.get(element.get("ident"), [])):
                continue
            if origin and setting.bank is None:
                asked.setdefault(origin, []).append(read if isinstance(read, Skipped) else len(self.bank.questions))
            self._keep(read)

    def _entries(self, parent: Element, setting: Setting, banks: set[str]) -> Iterator[tuple[Element, Setting]]:
        for each in parent:
            if each.tag in ("item", "itemref", "bankentry_item"):
                yield each, setting
            elif each.tag in ("assessment", "objectbank"):
                title = each.get("title") or version1.metadata(each).get("bank_title", "")
                topics = (title,) if title and title != DEFAULT_BANK else ()
                bank = each.get("ident", "") if each.tag == "objectbank" else None
                yield from self._entries(each, replace(setting, topics=topics, bank=bank), banks)
            elif each.tag == "section":
                yield from self._entries(each, self._group(each, setting, banks), banks)

    def _group(self, section: Element, setting: Setting, banks: set[str]) -> Setting:
        selection = section.find("selection_ordering/selection")
        setting = replace(setting, stimulus=section.get(STIMULUS, setting.stimulus))
        if selection is None:
            return setting
        title, source = section.get("title") or _("Group"), selection.findtext("sourcebank_ref", "").strip()
        count, size = number(selection.findtext("selection_number")), len(section.findall("item"))
        if source and source not in banks and not size:
            self.bank.skip(title, _("This group draws on a question bank that is not in the file. Export that too."))
        elif source in banks and count:
            message = _("The quiz %(quiz)s drew %(count)d at random from this question's bank, which is now a topic.")
            self._draws[source] = message % {"quiz": quoted("".join(setting.topics[:1])), "count": count}
        topic, warnings = self._group_topic(setting.topics, title), setting.warnings
        if count and count < size:
            message = _("The quiz asked %(count)d of this group's %(size)d. To do the same, draw from %(topic)s.")
            warnings += (message % {"count": count, "size": size, "topic": quoted(topic)},)
        points = number(selection.findtext("selection_extension/points_per_item"))
        return replace(setting, topics=(*setting.topics, topic), points=points, warnings=warnings)

    def _group_topic(self, topics: tuple[str, ...], title: str) -> str:
        """Each group gets its own, even if their titles are the same or too long for a topic."""
        topic = ": ".join(each[:LONGEST_TITLE] for each in [*topics[:1], title])
        self._groups[topic] += 1
        return topic if self._groups[topic] == 1 else f"{topic} ({self._groups[topic]})"

    def _add_stimulus(self, name: str, element: Element, setting: Setting) -> None:
        read = self._version1(element, setting)
        if isinstance(read, ReadQuestion) and read.draft.kind == "description":
            self._passages[name] = SharedText(read.draft.name, read.draft.stem)
            remark = _("It is a stimulus, and arrives as the passage of its questions.")
            self.bank.skip(read.draft.name, " ".join([remark, *read.warnings]))

    def _version1(self, element: Element, setting: Setting) -> ReadQuestion | Skipped:
        texts, stimulus = self._texts(setting), _stimulus(element, setting)
        try:
            _check_size(element)
            draft = Drafter(version1.read_item(element, texts), texts).draft()
        except QuestionError as fault:
            return Skipped(element.get("title") or element.get("ident", ""), str(fault))
        if stimulus and stimulus not in self._passages:
            texts.warnings.append(_("The passage that it is about is not in the file."))
        points = draft.points if setting.points is None else float(setting.points)
        draft = replace(draft, points=points, topics=setting.topics, passage=self._passages.get(stimulus))
        return ReadQuestion(draft, texts.warnings)

    def _folds_into(self, read: ReadQuestion | Skipped, copies: list[int | Skipped]) -> bool:
        """If a quiz holds the very same question, give that one the bank's topic too."""
        if isinstance(read, Skipped):
            return read in copies
        for place in (each for each in copies if isinstance(each, int)):
            copy = self.bank.questions[place]
            if _substance(copy.draft) == _substance(read.draft):
                topics = (*copy.draft.topics, *read.draft.topics)
                self.bank.questions[place] = replace(copy, draft=replace(copy.draft, topics=topics))
                return True
        return False

    def add_version2(self, element: Element, setting: Setting, instructions: list[Element]) -> None:
        """`instructions` are those of the test's sections that hold the item."""
        texts, name = self._texts(setting), element.get("title") or element.get("identifier", "")
        try:
            _check_size(element)
            item, included = version2.read_item(element, texts)
            body = version2.Body(texts, Processing(Element("none")))
            shared = "".join(f"<div>{body.inside(each)}</div>" for each in instructions)
            text = texts.convert(shared + "".join(self._included(each, texts) for each in included + body.included))
            draft = Drafter(item, texts).draft()
        except QuestionError as fault:
            self.bank.skip(name, str(fault))
            return
        passage = self._passages.setdefault(text, SharedText(name, text)) if text else None
        self.bank.add(replace(draft, topics=setting.topics, passage=passage), texts.warnings)

    def _included(self, address: str, texts: Texts) -> str:
        path = self._media.path(address, texts.folder)
        if path is None or self._media.archive is None:
            texts.warnings.append(_("The passage that it is about is not in the file."))
            return ""
        return decode(self._media.archive.read(path)) or ""

    def _texts(self, setting: Setting) -> Texts:
        if time.thread_time() > self._deadline:
            message = _("The file takes more than %(limit)d seconds to read. Export fewer questions at a time.")
            raise FormatError(message % {"limit": limits.MAX_QTI_SECONDS})
        texts = Texts(self._media, setting.folder)
        texts.warnings += filter(None, [*setting.warnings, self._draws.get(setting.bank)])
        return texts

    def _keep(self, read: ReadQuestion | Skipped) -> None:
        if isinstance(read, Skipped):
            self.bank.skip(read.name, read.reason)
        else:
            self.bank.add(read.draft, read.warnings)


def _check_size(item: Element) -> None:
    if next(islice(item.iter(), limits.MAX_QTI_ITEM_ELEMENTS, None), None) is not None:
        raise QuestionError(_("It has more than %(limit)d XML elements.") % {"limit": limits.MAX_QTI_ITEM_ELEMENTS})


def _stimulus(element: Element, setting: Setting) -> str:
    return element.get(STIMULUS) or version1.metadata(element).get(STIMULUS) or setting.stimulus


def _substance(draft: Draft) -> tuple[object, ...]:
    return draft.kind, draft.stem, draft.content, draft.key, draft.feedback
