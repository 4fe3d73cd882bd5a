"""Puts Hindsift's words, Qt's own, and dates and numbers into the chosen language."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator

from hindsift.i18n import use_translator
from hindsift_resources import resource


class Language(QObject):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._own, self._qt = QTranslator(self), QTranslator(self)

    def apply(self, choice: str) -> None:
        system = QLocale.system()
        chinese = choice == "zh_CN" or (choice == "system" and next(iter(system.uiLanguages()), "").startswith("zh"))
        if chinese:
            QLocale.setDefault(QLocale("zh_CN"))
            self._own.load(str(resource("translations", "hindsift_zh_CN.qm")))
            self._qt.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
            QCoreApplication.installTranslator(self._qt)
            use_translator(lambda text: self._own.translate("Hindsift", text) or text)
        else:
            QLocale.setDefault(system if system.language() == QLocale.Language.English else QLocale("en_US"))
            QCoreApplication.removeTranslator(self._qt)
            use_translator(str)
