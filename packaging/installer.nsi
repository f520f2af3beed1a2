; The installer for one user, who needs no administrator. bundle.py gives the names in capitals.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor lzma

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define WINDOW_PROGRAM "$INSTDIR\ML Explorer.exe"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\ML Explorer"

Name "ML Explorer"
BrandingText "ML Explorer ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\ML Explorer"
InstallDirRegKey HKCU "${LISTED}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION StartProgram
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE TradChinese

!macro Words name english simplified traditional
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${simplified}"
  LangString ${name} ${LANG_TRADCHINESE} "${traditional}"
!macroend
!insertmacro Words Scene "ML Explorer scene" "ML Explorer 场景" "ML Explorer 場景"
!insertmacro Words Lesson "ML Explorer lesson" "ML Explorer 课程" "ML Explorer 課程"
!insertmacro Words TooOld "ML Explorer needs 64-bit Windows 10 (version 1809) or later." \
  "ML Explorer 需要 64 位 Windows 10（1809 版）或更新的系统。" "ML Explorer 需要 64 位元 Windows 10（1809 版）或更新的系統。"
!insertmacro Words StillOpen "Close ML Explorer first." "请先关闭 ML Explorer。" "請先關閉 ML Explorer。"

; Only our own files go: the user may have saved lessons in the same folder.
!macro RemoveProgram
  ${Do}
    ClearErrors
    Delete "${WINDOW_PROGRAM}"
    Delete "$INSTDIR\ml-explorer.exe"
    ${IfNotThen} ${Errors} ${|} ${Break} ${|}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
  RMDir /r "$INSTDIR\${INNER}"
  Delete "$INSTDIR\LICENCES.txt"
!macroend

!macro Associate suffix kind
  WriteRegStr HKCU "Software\Classes\${suffix}" "" "MLExplorer.${kind}"
  WriteRegStr HKCU "Software\Classes\MLExplorer.${kind}" "" "$(${kind})"
  WriteRegStr HKCU "Software\Classes\MLExplorer.${kind}\DefaultIcon" "" "${WINDOW_PROGRAM},0"
  WriteRegStr HKCU "Software\Classes\MLExplorer.${kind}\shell\open\command" "" '"${WINDOW_PROGRAM}" "%1"'
!macroend

!macro Dissociate suffix kind
  ReadRegStr $0 HKCU "Software\Classes\${suffix}" ""
  ${If} $0 == "MLExplorer.${kind}"
    DeleteRegKey HKCU "Software\Classes\${suffix}"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\MLExplorer.${kind}"
!macroend

!macro RefreshIcons
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ${IfNot} ${AtLeastBuild} 17763
  ${OrIf} ${IsNativeIA32}
    MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
    Abort
  ${EndIf}
  !insertmacro RemoveProgram ; files of an older version would be loaded with the new ones
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\Uninstall ML Explorer.exe"
  SetOutPath "$DOCUMENTS" ; the shortcut starts here, so Save offers this folder
  CreateShortcut "$SMPROGRAMS\ML Explorer.lnk" "${WINDOW_PROGRAM}"
  !insertmacro Associate "${SCENE}" Scene
  !insertmacro Associate "${LESSON}" Lesson
  !insertmacro RefreshIcons
  WriteRegStr HKCU "${LISTED}" DisplayName "ML Explorer"
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "${WINDOW_PROGRAM},0"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\Uninstall ML Explorer.exe"'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\ML Explorer.lnk"
  !insertmacro Dissociate "${SCENE}" Scene
  !insertmacro Dissociate "${LESSON}" Lesson
  !insertmacro RefreshIcons
  DeleteRegKey HKCU "${LISTED}"
  Delete "$INSTDIR\Uninstall ML Explorer.exe"
  RMDir "$INSTDIR"
SectionEnd

Function StartProgram
  SetOutPath "$DOCUMENTS"
  Exec '"${WINDOW_PROGRAM}"'
FunctionEnd
